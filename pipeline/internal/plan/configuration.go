package plan

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"io"
	"reflect"
	"slices"
	"time"

	"github.com/babizoo/babizoo/adapters"
)

// Configuration identifies an adapter together with its settings. A part that was done under another
// Configuration is done again, so that no corpus mixes the records of two.
type Configuration struct {
	// Hash is of the adapter's type and value. If the value is not Known, it is random: no other plan has it.
	Hash string
	// Known is false for an adapter that holds something whose effect cannot be seen, such as a function.
	Known bool
}

func (c Configuration) differsFrom(other Configuration) bool {
	return c.Known && other.Known && c.Hash != other.Hash
}

func configurationOf(adapter adapters.Adapter) Configuration {
	value := reflect.ValueOf(adapter)
	if configured, ok := adapter.(adapters.Configured); ok {
		value = reflect.ValueOf(configured.Configuration())
	}

	hash := sha256.New()
	printer := &valuePrinter{out: hash}
	printer.printf("%T", adapter)
	printer.print(value)
	if printer.opaque {
		return Configuration{Hash: rand.Text()}
	}
	return Configuration{Hash: fmt.Sprintf("%x", hash.Sum(nil)), Known: true}
}

// The limits of a valuePrinter. They end the walk of a value that refers to itself.
const (
	maxValueDepth  = 64
	maxValueVisits = 10_000_000
)

// valuePrinter writes a value, and all that it points to, in a form that is the same in every process. The verb %#v
// does not do that: it prints addresses.
type valuePrinter struct {
	out           io.Writer
	depth, visits int
	// opaque is set once the printer has met something that it cannot print. The output is then useless.
	opaque bool
}

func (p *valuePrinter) printf(format string, args ...any) {
	_, _ = fmt.Fprintf(p.out, format+";", args...) // a hash takes all
}

func (p *valuePrinter) print(value reflect.Value) {
	p.visits++
	if p.depth > maxValueDepth || p.visits > maxValueVisits {
		p.opaque = true
	}
	if p.opaque {
		return
	}
	p.depth++
	defer func() { p.depth-- }()

	switch value.Kind() {
	case reflect.Pointer, reflect.Interface:
		p.printTarget(value)
	case reflect.Struct:
		p.printStruct(value)
	case reflect.Slice, reflect.Array:
		p.printf("%d", value.Len())
		for i := range value.Len() {
			p.print(value.Index(i))
		}
	case reflect.Map:
		p.printMap(value)
	case reflect.Func, reflect.Chan, reflect.UnsafePointer:
		p.opaque = !value.IsNil()
	default:
		p.printf("%#v", value)
	}
}

func (p *valuePrinter) printTarget(value reflect.Value) {
	if value.IsNil() {
		p.printf("nil")
		return
	}
	p.printf("%s", value.Elem().Type())
	p.print(value.Elem())
}

func (p *valuePrinter) printStruct(value reflect.Value) {
	// This comes before any field is read, since a lock may guard its neighbours.
	for field := range value.Type().Fields() {
		if marksState(field.Type) {
			p.opaque = true
		}
	}
	for _, field := range value.Fields() {
		p.print(field)
	}
}

// marksState reports whether a field of this type shows that its struct changes while the program runs. A time zone
// does: it is loaded on first use.
func marksState(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t.PkgPath() == "sync" || t.PkgPath() == "sync/atomic" || t == reflect.TypeFor[time.Location]()
}

// printMap sorts the entries by their hashes, since a map has no order and its keys may have none either.
func (p *valuePrinter) printMap(value reflect.Value) {
	out := p.out
	var entries []string
	for iterator := value.MapRange(); iterator.Next(); {
		hash := sha256.New()
		p.out = hash
		p.print(iterator.Key())
		p.print(iterator.Value())
		entries = append(entries, string(hash.Sum(nil)))
	}
	p.out = out
	slices.Sort(entries)
	p.printf("%x", entries)
}
