package state

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/gkedrift/gkedrift/internal/model"
)

// stream walks JSON. After a failure every method returns nothing, so callers
// check once, at the end.
type stream struct {
	decoder *jsontext.Decoder
	err     error
	// flaw describes valid JSON of the wrong shape, which costs one resource.
	flaw string

	// scalars lets the trees of a state share their keys and short values.
	scalars map[string]any
	// pending holds the parts of unfinished objects and lists, so that each is
	// allocated once, at its exact size.
	pending []any
	values  int
}

const maxSharedBytes = 128

var (
	emptyList any = []any{}
	// Tracking names to find duplicates would cost time and unbounded memory.
	decoding = jsontext.AllowDuplicateNames(true)
)

func newStream(r io.Reader) *stream {
	bounded := &boundedReader{Reader: r}
	bounded.decoder = jsontext.NewDecoder(bounded, decoding)
	return &stream{decoder: bounded.decoder, scalars: map[string]any{}}
}

// over returns a stream of JSON that was set aside.
func (s *stream) over(raw []byte) *stream {
	return &stream{decoder: jsontext.NewDecoder(bytes.NewBuffer(raw), decoding), scalars: s.scalars}
}

// begin checks that an object comes first.
func (s *stream) begin() error {
	kind := s.decoder.PeekKind()
	if kind == '{' {
		return nil
	}
	_, err := s.decoder.ReadToken()
	_, invalid := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case errors.Is(err, io.EOF):
		return ErrEmpty
	case err == nil || invalid:
		return ErrNotJSON
	}
	return err
}

// end checks that nothing follows. Reading to the end also verifies checksums.
func (s *stream) end() error {
	if s.err != nil {
		return s.err
	}
	_, err := s.decoder.ReadToken()
	if _, invalid := errors.AsType[*jsontext.SyntacticError](err); err == nil || invalid {
		return errTrailing
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (s *stream) stop(err error) {
	if s.err == nil {
		s.err = err
	}
}

// peek returns the kind of what comes next, or 0 after a failure.
func (s *stream) peek() jsontext.Kind {
	if s.err != nil {
		return 0
	}
	kind := s.decoder.PeekKind()
	if kind == 0 {
		s.token()
	}
	return kind
}

func (s *stream) token() {
	if s.err == nil {
		_, s.err = s.decoder.ReadToken()
	}
}

func (s *stream) skip() {
	if s.err == nil {
		s.err = s.decoder.SkipValue()
	}
}

// raw returns the next value's text, which lasts until the next read.
func (s *stream) raw() (value []byte) {
	if s.err == nil {
		value, s.err = s.decoder.ReadValue()
	}
	return value
}

// expect reports whether a value of that kind is next. It skips any other,
// which is a flaw unless it is null.
func (s *stream) expect(kind jsontext.Kind, noun string) bool {
	next := s.peek()
	if next == kind {
		return true
	}
	s.skip()
	if next != 'n' && s.flaw == "" {
		s.flaw = "it has something else where " + noun + " belongs"
	}
	return false
}

// members yields an object's keys, and skips each value that the loop leaves unread.
func (s *stream) members() iter.Seq[string] {
	return func(yield func(string) bool) {
		if !s.expect('{', "an object") {
			return
		}
		for s.token(); s.peek() != '}' && s.err == nil; {
			key, _ := s.scalar().(string)
			offset := s.decoder.InputOffset()
			if !yield(key) {
				return
			}
			s.skipIfAt(offset)
		}
		s.token()
	}
}

// elements yields a list's indexes, and skips each element that the loop leaves unread.
func (s *stream) elements() iter.Seq[int] {
	return func(yield func(int) bool) {
		if !s.expect('[', "a list") {
			return
		}
		s.token()
		for index := 0; s.peek() != ']' && s.err == nil; index++ {
			offset := s.decoder.InputOffset()
			if !yield(index) {
				return
			}
			s.skipIfAt(offset)
		}
		s.token()
	}
}

func (s *stream) skipIfAt(offset int64) {
	if s.decoder.InputOffset() == offset {
		s.skip()
	}
}

func (s *stream) text() string {
	if !s.expect('"', "text") {
		return ""
	}
	text, _ := s.scalar().(string)
	return text
}

func (s *stream) flag() bool { return s.peek() != 'f' && s.expect('t', "true or false") }

func (s *stream) scalar() any {
	raw := s.raw()
	if len(raw) == 0 {
		return nil
	}
	switch raw[0] {
	case 'n':
		return nil
	case 't', 'f':
		return raw[0] == 't'
	}
	if value, ok := s.scalars[string(raw)]; ok {
		return value
	}
	var value any
	if raw[0] == '"' {
		text, _ := jsontext.AppendUnquote(nil, raw) // the decoder has validated it
		value = string(text)
	} else if number, err := strconv.ParseFloat(string(raw), 64); err == nil {
		value = number
	} else {
		s.flaw = "it has a number out of range"
		return nil
	}
	if len(raw) <= maxSharedBytes && len(s.scalars) < 1<<14 {
		s.scalars[string(raw)] = value
	}
	return value
}

// tree reads the next value whole.
func (s *stream) tree() any {
	s.values = 0
	return s.subtree(0)
}

func (s *stream) subtree(depth int) any {
	if s.values++; depth > maxTreeDepth || s.values > maxTreeValues {
		s.flaw = "it is over the limit of 64 levels or a million values"
		s.skip()
		return nil
	}
	kind := s.peek()
	if kind != '{' && kind != '[' {
		return s.scalar()
	}
	start := len(s.pending)
	s.token()
	for next := s.peek(); next != '}' && next != ']' && s.err == nil; next = s.peek() {
		// Keys and values alternate in an object.
		if part := s.subtree(depth + 1); s.values <= maxTreeValues {
			s.pending = append(s.pending, part)
		}
	}
	s.token()
	parts := s.pending[start:]
	s.pending = s.pending[:start]
	switch {
	case kind == '{':
		object := make(model.Tree, len(parts)/2)
		for i := 1; i < len(parts); i += 2 {
			key, _ := parts[i-1].(string)
			object[key] = parts[i]
		}
		return object
	case len(parts) == 0:
		return emptyList
	}
	return slices.Clone(parts)
}

// object reads the next value whole. It returns nil for anything but an object.
func (s *stream) object() model.Tree {
	if !s.expect('{', "an object") {
		return nil
	}
	object, _ := s.tree().(model.Tree)
	return object
}

// later is an object that is built only once it proves to be wanted, because a
// resource's type may follow its attributes.
type later struct {
	object model.Tree
	raw    []byte
}

// hold reads an object now if its resource's type is known and wanted, and sets
// it aside if the type is still to come.
func (s *stream) hold(typ string, wanted bool) later {
	switch {
	case wanted:
		return later{object: s.object()}
	case typ == "":
		return later{raw: bytes.Clone(s.raw())}
	}
	return later{}
}

func (s *stream) build(held later) model.Tree {
	if held.raw == nil {
		return held.object
	}
	aside := s.over(held.raw)
	object := aside.object()
	if aside.flaw != "" {
		s.flaw = aside.flaw
	}
	return object
}
