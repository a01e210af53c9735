referee-bad-import = `{ $name }` cannot be imported: a script imports up to { $most } files, each named from the spec's folder and inside it.
referee-constant-twice = the constant `{ $name }` is also defined in another file of this referee.
