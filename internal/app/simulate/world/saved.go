package world

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/store"
)

// savedVersion is that of the files of Save. Later releases must read every earlier one.
const savedVersion = 1

type saved struct {
	Version int    `json:"format_version"`
	Game    string `json:"game"`
	State   any    `json:"state"`
}

// Save writes a game's options and agents, unless the name is empty.
func Save(ctx context.Context, name, game string, state any) error {
	if name == "" {
		return nil
	}
	return store.Put(ctx, store.Any(), name, true, func(out io.Writer) error { return json.NewEncoder(out).Encode(saved{savedVersion, game, state}) })
}

// Load reads what Save wrote, unless the name is empty.
func Load(ctx context.Context, name, game string, state any) error {
	if name == "" {
		return nil
	}
	text, err := store.ReadFile(ctx, store.Any(), name)
	if errors.Is(err, fs.ErrNotExist) {
		return fault.Usagef("--load: there is no file %s", name)
	} else if err != nil {
		return err
	}
	file := saved{State: state}
	switch err := json.Unmarshal(text, &file); {
	case file.Version > savedVersion:
		return fault.Usagef("--load: %s is from a later release", name)
	case err != nil || file.Version < 1 || file.Game != game:
		return fault.Usagef("--load: %s is not a file that \"simulate %s --save\" wrote", name, game)
	}
	return nil
}
