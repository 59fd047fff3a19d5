"""The endpoints. The signature of each is what validates it and what documents it."""
