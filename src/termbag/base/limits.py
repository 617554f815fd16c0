"""The limits past which termbag refuses. docs/limits.md gives the reasons."""

LARGEST_TEXT = 500_000_000  # bytes in one document, one line, or one file that is parsed whole
LARGEST_DOWNLOAD = 1_000_000_000
DOWNLOAD_SILENCE_SECONDS = 30
DOWNLOAD_SECONDS = 1800
# A compressed file may expand to the greater of these.
FREE_EXPANSION = 1_000_000_000
EXPANSION_FACTOR = 200
DEEPEST_FIELD = 32  # keys in the dotted name of a nested field
MOST_HEADER_ROWS = 1000
DEEPEST_MAIL = 50  # parts inside parts
DEEPEST_XML = 200
MOST_XML_ELEMENTS = 10_000_000  # in one file, whose tree is held whole
LONGEST_NGRAM = 32
MOST_HASHED_COLUMNS = 1 << 26
MOST_DENSE_CELLS = 2_000_000_000  # written to a file or a pipe, a few rows at a time
MOST_DENSE_CELLS_IN_MEMORY = 250_000_000
MOST_SHEET_CELLS = 50_000_000
MOST_TOPICS = 500
MOST_CLASSES = 1000
LONGEST_COLLOCATION = 5
WIDEST_WINDOW = 1000
MOST_WORDS_IN_CONTEXT = 2_000_000_000  # their positions are 32 bits
MOST_INDEXED_WORDS = 2_000_000_000  # so are these
MOST_COOCCURRENCE_CELLS = 200_000_000
# Past any of these three, a report holds a sample of the texts.
LARGEST_REPORT = 25_000_000  # bytes
MOST_WORDS_IN_REPORT = 10_000_000
MOST_DOCUMENTS_IN_REPORT = 500_000
MOST_PERIODS = 2000
