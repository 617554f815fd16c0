"""CSV files and spreadsheets: rows of cells, among which the header has to be found."""
