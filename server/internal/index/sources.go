package index

// LinkSources gives, for every file, the files that link to it, each once and in order.
// As in Backlinks, a link with no path part is not among them.
func (v *View) LinkSources() map[string][]string {
	all, linker := map[string][]string{}, v.resolver.linker()
	for id := range v.InOrder(Area{}) {
		n := v.Note(id)
		from := n.Path()
		for l := range n.links {
			if l.target == "" {
				continue
			}
			path := linker.resolve(l.target, from)
			if sources := all[path]; path != "" && (sources == nil || sources[len(sources)-1] != from) {
				all[path] = append(sources, from)
			}
		}
	}
	return all
}

// WrittenLinks is Outlinks without the cost of resolving them: no Path is set.
func (v *View) WrittenLinks(path string) (links []Outlink) {
	if n, found := v.Lookup(path); found {
		for d := decoder(n.ownFact(linkFact)); d != ""; {
			l := d.link()
			links = append(links, Outlink{Target: n.written(l), Subpath: l.subpath, Line: l.line, Embed: l.embed})
		}
	}
	return links
}
