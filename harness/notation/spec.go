package notation

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"

	"commbench/results"
)

// maxSpec bounds a spec, which has five keys.
const maxSpec = 64 << 10

// Latency reads a time such as 50us, and returns it in microseconds.
func Latency(text string) (float64, error) {
	duration, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(text, " ", "")))
	if err != nil || duration <= 0 {
		return 0, fmt.Errorf("%q is not a time above zero: write it with its unit, as 50us", text)
	}
	return float64(duration) / 1e3, nil
}

var specKeys = map[string]func(limits *results.Limits, value string) error{
	"min_bandwidth":        func(l *results.Limits, v string) (err error) { l.MinMBPerS, err = Rate(v); return err },
	"max_latency":          func(l *results.Limits, v string) (err error) { l.MaxLatencyUs, err = Latency(v); return err },
	"min_uplink_bandwidth": func(l *results.Limits, v string) (err error) { l.MinUplinkMBPerS, err = Rate(v); return err },
	"max_load_stalls": func(l *results.Limits, v string) error {
		share, err := Percent(v)
		l.MaxLoadStallsShare = &share
		return err
	},
	"mtu": func(l *results.Limits, v string) (err error) {
		if l.MTU, err = strconv.Atoi(v); err != nil || l.MTU <= 0 {
			return fmt.Errorf("%q is not a number of bytes", v)
		}
		return nil
	},
}

// Spec reads an acceptance spec, which is a YAML mapping.
func Spec(text string) (limits results.Limits, _ error) {
	if len(text) > maxSpec {
		return limits, fmt.Errorf("a spec may have up to %d KiB", maxSpec>>10)
	}
	file, err := parser.ParseBytes([]byte(text), 0)
	if syntax, ok := errors.AsType[yaml.Error](err); ok && syntax.GetToken() != nil {
		return limits, fmt.Errorf("line %d: %s", syntax.GetToken().Position.Line, syntax.GetMessage())
	} else if err != nil {
		return limits, err
	}
	set := map[string]bool{}
	for _, document := range file.Docs {
		if document.Body == nil {
			continue
		}
		mapping, ok := document.Body.(*ast.MappingNode)
		if !ok {
			return limits, fmt.Errorf("line %d: expected lines such as \"min_bandwidth: 100MB/s\"", document.Body.GetToken().Position.Line)
		}
		for _, entry := range mapping.Values {
			if err := setLimit(&limits, entry, set); err != nil {
				return limits, fmt.Errorf("line %d: %w", entry.Key.GetToken().Position.Line, err)
			}
		}
	}
	if len(set) == 0 {
		return limits, errors.New("the spec sets no limit")
	}
	return limits, nil
}

func setLimit(limits *results.Limits, entry *ast.MappingValueNode, set map[string]bool) error {
	key := strings.ReplaceAll(strings.ToLower(entry.Key.GetToken().Value), "-", "_")
	_, scalar := entry.Value.(ast.ScalarNode)
	switch {
	case specKeys[key] == nil:
		return fmt.Errorf("unknown key %q: the keys are %s", key, strings.Join(slices.Sorted(maps.Keys(specKeys)), ", "))
	case set[key]:
		return fmt.Errorf("%s is set twice", key)
	case !scalar:
		return fmt.Errorf("%s takes one value", key)
	}
	set[key] = true
	return specKeys[key](limits, entry.Value.GetToken().Value)
}
