package journal

import (
	"os"
	"slices"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
)

// commitErasing closes a change that holds hard deletes, having erased those
// files' bytes from it and from every earlier change, under any earlier name.
func (j *Journal) commitErasing(entry *Entry) error {
	closed := *entry
	closed.Files = slices.Clone(entry.Files)
	erased := trail{}
	for i, file := range entry.Files {
		if file.To == "" {
			erased[text.Fold(file.From)] = true
			closed.strip(i)
		}
	}
	earlier, err := j.Entries()
	if err != nil {
		return err
	}
	for header := range earlier {
		if err := j.stripFiles(header.ID, erased.backThrough(header)); err != nil {
			return err
		}
	}
	if err := j.rewrite(&closed); err != nil {
		return err
	}
	_ = j.removeOpen() // the change counts now; the next writer finishes this
	return nil
}

// trail holds the folded paths that erased files had, at some point of a walk back through the journal.
type trail map[string]bool

// backThrough returns the indexes of the erased files within entry, and moves the trail to before it.
func (t trail) backThrough(entry *Entry) (erased []int) {
	// Of two files that swap places, one is recorded as removed and created.
	created := slices.ContainsFunc(entry.Files, func(file File) bool { return file.From == "" && t[text.Fold(file.To)] })
	var others []string
	for i, file := range entry.Files {
		from := text.Fold(file.From)
		switch {
		case t[text.Fold(file.To)], created && file.To == "":
			erased = append(erased, i)
		case !t[from]:
		case file.To == "" || InTrash(file.To) || len(entry.Kept) > 0: // it may have come back by hand
			erased = append(erased, i)
		default: // another file, which had the name earlier and lives on
			others = append(others, from)
		}
	}
	for _, name := range others {
		delete(t, name)
	}
	for _, i := range erased {
		if from := entry.Files[i].From; from != "" {
			t[text.Fold(from)] = true
		}
	}
	return erased
}

// stripFiles drops the bytes of some files from a closed change.
func (j *Journal) stripFiles(id string, files []int) error {
	if len(files) == 0 {
		return nil
	}
	if entry, err := j.Load(id); err == nil {
		for _, i := range files {
			entry.strip(i)
		}
		if j.rewrite(entry) == nil {
			_ = os.Chtimes(j.pathOf(id), entry.Time, entry.Time) // pruning goes by this time
			return nil
		}
	}
	return os.Remove(j.pathOf(id)) // needs no space and no readable contents
}

func (e *Entry) strip(i int) {
	file := e.Files[i]
	e.Files[i], e.Permanent = File{From: file.From, To: file.To, Before: file.Before, After: file.After}, true
}
