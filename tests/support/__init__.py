"""Generated text, slow twins and other help that tests share."""
