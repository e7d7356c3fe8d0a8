// Package builtin lists the adapters that ship with babizoo.
package builtin

import (
	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/babi"
	"github.com/babizoo/babizoo/adapters/cbt"
	"github.com/babizoo/babizoo/adapters/dbll"
	"github.com/babizoo/babizoo/adapters/dialogbabi"
	"github.com/babizoo/babizoo/adapters/dialogzoo"
	"github.com/babizoo/babizoo/adapters/fbdialog"
	"github.com/babizoo/babizoo/adapters/hitl"
	"github.com/babizoo/babizoo/adapters/internal/chat"
	"github.com/babizoo/babizoo/adapters/internal/parlai"
	"github.com/babizoo/babizoo/adapters/internal/table"
	"github.com/babizoo/babizoo/adapters/internal/zoo"
	"github.com/babizoo/babizoo/adapters/moviedialog"
	"github.com/babizoo/babizoo/adapters/simplequestions"
	"github.com/babizoo/babizoo/adapters/tasktalk"
	"github.com/babizoo/babizoo/adapters/wikimovies"
)

// Adapters returns a new list of the built-in adapters, to which a program may append its own.
//
// What they hand out belongs to the caller. A program that wraps one may edit its records and its Descriptor in place.
func Adapters() []adapters.Adapter {
	first := []adapters.Adapter{
		babi.New(),
		dialogbabi.New(),
		cbt.New(),
		wikimovies.New(),
		moviedialog.New(),
		dbll.New(),
		simplequestions.New(),
		hitl.New(),
		tasktalk.New(),
		fbdialog.New(),
		dialogzoo.New(),
		parlai.New(),
		chat.New(),
		table.New(),
	}
	return append(first, zoo.Adapters()...)
}
