const box = document.getElementById("filter");
const shown = document.getElementById("shown");
const fold = (text) => text.normalize("NFC").toLowerCase();
const rows = [...document.querySelectorAll("#documents tbody tr")].map((row) => ({
  row,
  text: fold([...row.cells].map((cell) => cell.textContent).join(" ")),
}));

box.addEventListener("input", () => {
  const wanted = fold(box.value).match(/topic \d+|\S+/g) ?? [];
  let count = 0;
  for (const { row, text } of rows) {
    row.hidden = !wanted.every((word) =>
      text.includes(/^topic \d+$/.test(word) ? `${word} ` : word),
    );
    count += !row.hidden;
  }
  shown.textContent = count.toLocaleString("en");
});
