package display

import (
	"fmt"
	"testing"
	"time"
)

func TestValueIsOneSafeLine(t *testing.T) {
	for want, value := range map[string]any{
		`(none)`: nil, `""`: "", `"(none)"`: "(none)", `" a"`: " a", `日本`: "日本", `10000000`: 1e7,
		`a\x1b[2J\nb\u202e\u009b`: "a\x1b[2J\nb\u202e\u009b",
		`["<a>","\u001b"]`:        []any{"<a>", "\x1b"},
	} {
		if got := Value(value); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestListChange(t *testing.T) {
	for want, sides := range map[string][2]any{
		"[a] [c] true": {[]any{"a", "b"}, []any{"b", "c"}},
		"[] [a] true":  {nil, []any{"a"}},
		"[] [] false":  {[]any{"a", "b"}, []any{"b", "a"}},
	} {
		if got := fmt.Sprint(ListChange(sides[0], sides[1])); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAge(t *testing.T) {
	for age, want := range map[time.Duration]string{-time.Hour: "0s", 90 * time.Second: "1m", 47 * time.Hour: "47h", 72 * time.Hour: "3d"} {
		if got := Age(age); got != want {
			t.Errorf("%s: got %s", age, got)
		}
	}
}
