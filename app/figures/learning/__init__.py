"""The figures about classifiers and trained word vectors."""
