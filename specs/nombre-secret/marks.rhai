// Marks what the games have shown.
