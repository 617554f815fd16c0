"""Every parser, used by several threads at once."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import dask
import docx
import pandas as pd
import pypdfium2
from matplotlib.figure import Figure

import termbag
import termbag.dask


def save_pdf(name, text):
    figure = Figure()
    figure.text(0.1, 0.5, text)
    figure.savefig(name)


def test_dask_fits_a_folder_of_pdfs_on_threads(write, folder, monkeypatch):
    inside = set()
    company = []

    def watched(function):
        def call(*arguments):
            inside.add(threading.get_ident())
            time.sleep(0.0005)  # lets another thread in, if nothing keeps it out
            company.append(len(inside))
            inside.discard(threading.get_ident())
            return function(*arguments)

        return call

    for name in ("FPDF_LoadPage", "FPDFText_LoadPage", "FPDF_ClosePage", "FPDF_CloseDocument"):
        monkeypatch.setattr(pypdfium2.raw, name, watched(getattr(pypdfium2.raw, name)))
    save_pdf("x.pdf", "Hello from a page")
    for number in range(60):
        write(f"in/{number}.pdf", (folder / "x.pdf").read_bytes())
    with dask.config.set(scheduler="threads", num_workers=8):
        fitted = termbag.dask.fit(termbag.Vectorizer(), termbag.read("in"))
    assert set(company) == {1}
    fitted.save("threads")
    termbag.Vectorizer().fit(["Hello from a page"] * 60).save("alone")
    assert (folder / "threads").read_bytes() == (folder / "alone").read_bytes()


def test_threads_read_what_one_reads(write):
    text = "Le café est très bon. Les élèves étaient là."
    write("in/a.html", f"<p>{text}")
    write("in/b.txt", text.encode("cp1252"))
    frame = pd.DataFrame({"text": [text] * 5})
    frame.to_csv("in/c.csv")
    frame.to_json("in/d.jsonl", orient="records", lines=True)
    frame.to_excel("in/e.xlsx")
    frame.to_parquet("in/f.parquet")
    document = docx.Document()
    document.add_paragraph(text)
    document.save("in/g.docx")
    save_pdf("in/h.pdf", text)

    def read(_):
        return list(termbag.read("in", split="sentence"))

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(read, range(24))) == [read(0)] * 24
