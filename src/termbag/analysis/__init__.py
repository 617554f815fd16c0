"""From texts to streams of term ids: normalize, split, drop stop words, stem, form n-grams."""
