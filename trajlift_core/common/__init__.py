"""What every part of the package shares: array types, argument checks, messages, defaults and spellings."""
