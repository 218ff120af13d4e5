package main

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

func proseOf(size int) string {
	paragraph := strings.Repeat("Some ordinary words, on one line of a very long note.\n", 4) + "\n"
	return strings.Repeat(paragraph, size/len(paragraph))
}

// limits measures the calls that could take the server from its other callers, or history from them.
func (b *bench) limits() error {
	if !b.wants("limits") {
		return nil
	}
	return errors.Join(b.journalGrowth(), b.refusals(), b.besideASlowPlan(), b.blankLines(), b.folderMoves(), b.cancelledImages())
}

// serving runs measure on a new vault of these files, once the index is filled, and returns the server's peak memory.
func (b *bench) serving(name string, files map[string]string, measure func(*session, *vault)) (peak int64, err error) {
	v := &vault{root: filepath.Join(b.work, name)}
	defer os.RemoveAll(v.root)
	for path, text := range files {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(v.root, path)), 0o755); err != nil {
			return 0, err
		}
		if err := v.write(path, text); err != nil {
			return 0, err
		}
	}
	s := b.startExtended(v)
	s.call(request{"note_list", arguments{}})
	measure(s, v)
	err = s.close()
	return s.peak, err
}

// refused makes a call that must answer too_large.
func (b *bench) refused(s *session, r request) time.Duration {
	result, took := s.exchange("tools/call", r)
	b.report.check(s.err != nil || bytes.Contains(result, []byte("too_large: ")), "%s was not refused: %.200s", r.Name, result)
	return took
}

func (s *session) cancel(id int) {
	s.send(message{Method: "notifications/cancelled", Params: arguments{"requestId": id}})
}

func sizeOfFolder(folder string) (size int64) {
	_ = filepath.WalkDir(folder, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			if info, err := entry.Info(); err == nil {
				size += info.Size()
			}
		}
		return nil
	})
	return size
}

func (b *bench) journalGrowth() error {
	appends, journal := b.notes/6, filepath.Join(b.work, "home", "state", "journal")
	before, text := sizeOfFolder(journal), proseOf(10e6)
	_, err := b.serving("journal", map[string]string{"Long.md": text}, func(s *session, v *vault) {
		_, times := s.callAll(slices.Repeat([]request{s.append("Long.md", "One more line.\n")}, appends))
		b.report.check(s.err != nil || v.read("Long.md") == text+strings.Repeat("One more line.\n", appends), "the long note lacks an append")
		grown := sizeOfFolder(journal) - before
		b.report.add(row{
			fmt.Sprintf("Journal after %d appends to a 10 MB note", appends), megabytes(grown), showTime(times.median()) + " each",
			"50 MB for 1,000", metIf(grown <= int64(appends)*50e3),
		})
	})
	return err
}

func (b *bench) refusals() error {
	var operations []arguments
	for i := range 500 {
		operations = append(operations, arguments{"tool": "note_create", "arguments": arguments{"path": fmt.Sprint(i), "template": "T.md"}})
	}
	for _, c := range []struct {
		measure, template string
		request
	}{
		{"Refuse a batch of 500 notes from a 16 MB template", proseOf(16e6), request{"batch_apply", arguments{"operations": operations, "dryRun": true}}},
		{"Refuse a template that fills in to 400 MB", strings.Repeat("{{title}}", 1.7e6), request{"note_create", arguments{"path": strings.Repeat("n", 240), "template": "T.md"}}},
	} {
		var took time.Duration
		peak, err := b.serving("refusal", map[string]string{"T.md": c.template}, func(s *session, _ *vault) { took = b.refused(s, c.request) })
		if err != nil {
			return err
		}
		b.report.add(row{c.measure, showTime(took) + ", " + megabytes(peak), "", "2 s and 1 GB", metIf(took <= 2*time.Second && peak <= 1e9)})
	}
	return nil
}

func (b *bench) besideASlowPlan() error {
	files := map[string]string{"Links.md": "# Top\n" + strings.Repeat("[[a]] [b](c)\n", 300_000) + "# End\n", "Other.md": ""}
	slow := slices.Repeat([]arguments{{"tool": "note_append", "arguments": arguments{"path": "Links", "heading": "Top", "content": "x"}}}, 500)
	_, err := b.serving("slow", files, func(s *session, _ *vault) {
		id := s.ask("tools/call", request{"batch_apply", arguments{"operations": slow, "dryRun": true}})
		time.Sleep(200 * time.Millisecond) // for the plan to be under way
		took := s.call(s.append("Other.md", "x")).took
		s.cancel(id)
		b.report.add(row{"Append beside a slow dry run", showTime(took), "", "Under 1 s", metIf(took < time.Second)})
	})
	return err
}

func (b *bench) blankLines() error {
	_, err := b.serving("blank", map[string]string{"Blank.md": strings.Repeat("\n", 8e6), "Prose.md": proseOf(8e6)}, func(s *session, _ *vault) {
		preview := func(path string) time.Duration {
			_, times := s.callAll(slices.Repeat([]request{{"note_append", arguments{"path": path, "content": "x", "dryRun": true}}}, 7))
			return times.median()
		}
		blank, prose := preview("Blank.md"), preview("Prose.md")
		b.report.add(row{"Preview an append to 8 MB of blank lines", showTime(blank), "Prose " + showTime(prose), "At most 2×", metIf(blank <= 2*prose)})
	})
	return err
}

func (b *bench) folderMoves() error {
	var took [2]time.Duration
	sizes := [2]int{b.notes / 15, b.notes / 15 * 10}
	for i, folders := range sizes {
		files := map[string]string{}
		for n := range folders {
			files[fmt.Sprintf("From/Folder %d/Note %d.md", n, n)] = "text"
		}
		if _, err := b.serving("folders", files, func(s *session, _ *vault) {
			_, times := s.callAll(slices.Repeat([]request{{"file_rename", arguments{"path": "From", "name": "To", "dryRun": true}}}, 5))
			took[i] = times.median()
		}); err != nil {
			return err
		}
	}
	growth := float64(took[1]) / float64(took[0])
	b.report.add(row{
		fmt.Sprintf("Preview the move of %d folders", sizes[1]), showTime(took[1]),
		fmt.Sprintf("%s for %d; %.2f×", showTime(took[0]), sizes[0], growth), "At most 12×", metIf(growth <= 12),
	})
	return nil
}

func (b *bench) cancelledImages() error {
	side := min(8000, 3000+b.notes)
	picture := image.NewNRGBA(image.Rect(0, 0, side, side))
	var file bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, picture); err != nil {
		return err
	}
	var alone, after time.Duration
	read := request{"attachment_read", arguments{"path": "Large.png"}}
	peak, err := b.serving("image", map[string]string{"Large.png": file.String()}, func(s *session, _ *vault) {
		alone = s.call(read).took
		first := s.lastID + 1
		for range 6 {
			s.ask("tools/call", read)
		}
		time.Sleep(alone / 10)
		for id := first; id <= s.lastID; id++ {
			s.cancel(id)
		}
		after = s.call(read).took
	})
	if err == nil {
		b.report.add(row{
			fmt.Sprintf("Read an image of %d by %[1]d after six cancelled reads", side), showTime(after) + ", " + megabytes(peak),
			"Alone " + showTime(alone), "At most 1.5×", metIf(after <= alone*3/2),
		})
	}
	return err
}
