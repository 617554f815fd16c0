"""scikit-learn's own classes, kept here because a program may assign ours over them."""

from sklearn.feature_extraction import text

MODULE = text.__name__

CountVectorizer = text.CountVectorizer
HashingVectorizer = text.HashingVectorizer
TfidfTransformer = text.TfidfTransformer
TfidfVectorizer = text.TfidfVectorizer
