"""Charts, as Matplotlib figures. `figures` has what they share, and saves them."""
