package main

import (
	"os"
	"testing"

	"github.com/babizoo/babizoo/adapters/adaptertest"
)

func TestConformance(t *testing.T) {
	adaptertest.Run(t, riddles{}, os.DirFS("testdata"))
}
