"""The rows of a matrix that have the greatest cosines with other rows."""
