package rawjson

import (
	"bytes"
	"encoding/json"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// Decoder reads JSON that is in memory, without copying it.
type Decoder struct {
	jsontext.Decoder
	Text   []byte
	buffer bytes.Buffer
}

// decoders is only a cache. A record takes a decoder for each of its objects, and making them anew would take
// longer than using them. BenchmarkAdapters/chat in package builtin measures it.
var decoders = sync.Pool{New: func() any { return new(Decoder) }}

// AcquireDecoder returns a decoder of the text. The caller must release it.
func AcquireDecoder(text []byte) *Decoder {
	d := decoders.Get().(*Decoder)
	d.Text = text
	d.buffer = *bytes.NewBuffer(text)
	d.Reset(&d.buffer)
	return d
}

// Release gives the decoder back.
func (d *Decoder) Release() { decoders.Put(d) }

// NextValue returns the next value as a part of the text. That of ReadValue is valid only until the next read.
func (d *Decoder) NextValue() (json.RawMessage, error) {
	value, err := d.ReadValue()
	end := int(d.InputOffset())
	return d.Text[end-len(value) : end : end], err
}
