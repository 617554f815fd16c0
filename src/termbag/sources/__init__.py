"""Where texts come from: memory, files, folders and URLs. They all become batches of `Texts`."""
