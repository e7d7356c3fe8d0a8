package input

import (
	"context"
	"path"
	"slices"
	"strings"
)

// maxLinkSteps is how many links may lead to each other. It ends a circle of them.
const maxLinkSteps = 8

const lostLinkReason = "a link to something that was not read"

// MayBeLostFolder reports whether the file is a link in an archive that could not be followed, and is named as a folder
// would be.
func (f *File) MayBeLostFolder() bool { return f.Ignored == lostLinkReason && path.Ext(f.Path) == "" }

// archiveLinks gathers the links of one archive. They are read last, since a symbolic link may come before its target.
// bAbI's folders share files in this way.
type archiveLinks struct {
	archive *File
	files   []string          // the names of the regular members
	names   []string          // those of the links, in order
	targets map[string]string // by name
}

func newArchiveLinks(archive *File) *archiveLinks {
	return &archiveLinks{archive: archive, targets: map[string]string{}}
}

func (l *archiveLinks) addFile(name string) { l.files = append(l.files, cleanName(name)) }

// addHard adds a link whose target is a path from the archive's top.
func (l *archiveLinks) addHard(name, target string) {
	name = cleanName(name)
	l.names = append(l.names, name)
	l.targets[name] = cleanName(target)
}

// addSymbolic adds a link whose target is a path from its own folder.
func (l *archiveLinks) addSymbolic(name, target string) {
	l.addHard(name, path.Join(path.Dir(name), target))
}

// resolve follows the links at and above a name.
func (l *archiveLinks) resolve(name string) string {
	for range maxLinkSteps {
		link := name
		for _, isLink := l.targets[link]; !isLink; _, isLink = l.targets[link] {
			slash := strings.LastIndexByte(link, '/')
			if slash < 0 {
				return name
			}
			link = link[:slash]
		}
		name = l.targets[link] + name[len(link):]
	}
	return name
}

// readLinks reads each link as a copy of the member, or of the folder, that it leads to.
func (u *unpacker) readLinks(ctx context.Context, l *archiveLinks, within nesting) error {
	members := slices.Concat(l.files, l.names)
	slices.Sort(members)
	members = slices.Compact(members)

	for _, name := range l.names {
		target := l.resolve(name)
		if target == "" || strings.HasPrefix(name, target+"/") {
			continue // it leads to a folder that it is in, whose files have been read
		}

		inFolder := withPrefix(members, target+"/")
		if len(inFolder) == 0 {
			inFolder = []string{target}
		}
		for _, member := range inFolder {
			copied := newMember(l.archive, name+strings.TrimPrefix(member, target))
			if err := u.readCopy(ctx, copied, newMember(l.archive, l.resolve(member)), within); err != nil {
				return err
			}
		}
	}
	return nil
}

// withPrefix returns the texts of a sorted list that start with a prefix.
func withPrefix(sorted []string, prefix string) []string {
	start, _ := slices.BinarySearch(sorted, prefix)
	end := start
	for end < len(sorted) && strings.HasPrefix(sorted[end], prefix) {
		end++
	}
	return sorted[start:end]
}

// readCopy reads a member again under another name.
func (u *unpacker) readCopy(ctx context.Context, copied, original *File, within nesting) error {
	// A link to a folder makes many files of one header, so each counts as if it had its own.
	const bytesPerFile = 4 << 10
	if err := u.expansion.add(bytesPerFile); err != nil {
		return err
	}

	copied.Location = u.locations[original.Name]
	if copied.Location == "" {
		if copied.Ignored == "" {
			copied.Ignored = lostLinkReason
		}
		return u.readMember(ctx, copied, nil, within)
	}

	info, err := u.finder.Store.Stat(ctx, copied.Location)
	if err != nil {
		return err
	}
	if err := u.expansion.add(info.Size); err != nil {
		return err
	}

	in, err := u.finder.Store.Open(ctx, copied.Location)
	if err != nil {
		return err
	}
	defer in.Close()
	return u.readMember(ctx, copied, in, within)
}
