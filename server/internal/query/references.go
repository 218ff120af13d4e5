package query

// Reference is a place where a query names something that can be renamed.
// A language lists its references, and package relink decides what each becomes.
type Reference struct {
	Kind  RefKind
	Match RefMatch
	// Value is the name, decoded. A tag's may have its '#', a folder's outer slashes, and a link's a subpath.
	Value string
	// Start and End are the bytes of the query's source that Write replaces.
	Start, End int
	// Write spells another value for those bytes, or reports that it cannot be
	// written there. With no Write the reference is only ever warned of.
	Write func(value string) (written string, ok bool)
	// Respell, if set, gives the second name by which the language knows a property.
	Respell func(name string) string
}

// RefKind is what a Reference names.
type RefKind uint8

const (
	// RefUnparsed is text that was not understood, such as JavaScript, a regular
	// expression or a faulty query. It is warned of if it holds the old name.
	RefUnparsed RefKind = iota
	// RefLink is resolved like a wikilink in the file that holds the query.
	RefLink
	// RefPath is a file's path from the root, with its extension.
	RefPath
	// RefFolder is a folder's path from the root.
	RefFolder
	// RefRoot is a folder at the top of the vault. It is only ever matched in part.
	RefRoot
	// RefSource is a folder, or a file's path with or without ".md".
	RefSource
	// RefName is a file's name, with or without its extension.
	RefName
	RefTag
	RefProperty
)

// RefMatch is how a query compares a Reference with a path, folder, name or tag.
type RefMatch uint8

// A MatchPart value is looked for anywhere within the name, and a MatchPrefix one at its start.
const (
	MatchWhole RefMatch = iota
	MatchPart
	MatchPrefix
)

// Unparsed is the reference for source[start:end], which was not understood.
func Unparsed(source string, start, end int) Reference {
	return Reference{Kind: RefUnparsed, Value: source[start:end], Start: start, End: end}
}
