"""Many strings in a few arrays, with no Python object for each."""

# Stored pickles of the `termbag.sklearn` classes look for it here.
from termbag.strings.packed import Strings as Strings
