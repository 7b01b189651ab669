"""From words of a question to items, dates and numbers."""
