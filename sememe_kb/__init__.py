"""Words, senses and sememes in many languages."""
