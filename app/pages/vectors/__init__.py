"""Training word vectors for the page "Seeded or learned?"."""
