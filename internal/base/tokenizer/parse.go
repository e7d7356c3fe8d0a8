package tokenizer

import (
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// This file has what the parsers of all stages share.

func unsupported(what string) error { return fmt.Errorf("%s is not supported", what) }

func isNull(text jsontext.Value) bool { return len(text) == 0 || text.Kind() == 'n' }

// typeOf returns the type that a stage's object names.
func typeOf(text jsontext.Value) (string, error) {
	var head struct {
		Type string `json:"type"`
	}
	if err := json.Unmarshal(text, &head); err != nil {
		return "", explain(err)
	}
	if head.Type == "" {
		return "", errors.New(`there is no "type"`)
	}
	return head.Type, nil
}

// decodeStrictly refuses a key that the options lack, since it might change the ids.
func decodeStrictly(text []byte, options any) error {
	return explain(json.Unmarshal(text, options, json.RejectUnknownMembers(true)))
}

// explain words an error of the JSON library without Go's types.
func explain(err error) error {
	wrong, isSemantic := errors.AsType[*json.SemanticError](err)
	switch {
	case !isSemantic:
		return err
	case errors.Is(err, json.ErrUnknownName):
		return unsupported(fmt.Sprintf("the key %q", wrong.JSONPointer.LastToken()))
	case wrong.JSONPointer == "":
		return errors.New("it is not a JSON object")
	}
	return fmt.Errorf("%s has a value of the wrong type", wrong.JSONPointer)
}
