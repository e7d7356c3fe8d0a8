package jsonio

import (
	"encoding/json"
	"sync"

	"github.com/klauspost/compress/zstd"
)

// maxCompressedValue limits what a damaged value can make Decompress allocate, in bytes.
const maxCompressedValue = 4 << 30

// The encoder and the decoder are costly to make, and safe to use from several goroutines. Only invalid options could
// make them fail.
var (
	compressor = sync.OnceValue(func() *zstd.Encoder {
		const windowBytes = 64 << 10
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(windowBytes))
		return encoder
	})
	decompressor = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(maxCompressedValue))
		return decoder
	})
)

// Compress returns a value as JSON in zstd, which has a checksum. It is for the files that the steps of a job pass on.
func Compress(value any) ([]byte, error) {
	text, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	return compressor().EncodeAll(text, nil), nil
}

// Decompress reads what Compress has made. An error means that it is damaged.
func Decompress(compressed []byte, value any) error {
	text, err := decompressor().DecodeAll(compressed, nil)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, value)
}
