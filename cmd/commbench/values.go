package main

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"
)

// A parsed is a flag that is checked as it is read.
type parsed[T any] struct {
	target     *T
	parse      func(string) (T, error)
	kind, text string
}

func (p *parsed[T]) String() string { return p.text }
func (p *parsed[T]) Type() string   { return p.kind }

func (p *parsed[T]) Set(text string) (err error) {
	*p.target, err = p.parse(text)
	p.text = text
	return err
}

// flag declares a parsed flag. Its name may be "long,s", and an empty default leaves the target as it is.
func flag[T any](flags *pflag.FlagSet, target *T, parse func(string) (T, error), name, kind, fallback, usage string) {
	value := &parsed[T]{target: target, parse: parse, kind: kind}
	if fallback != "" {
		if err := value.Set(fallback); err != nil {
			panic(err)
		}
	}
	long, short, _ := strings.Cut(name, ",")
	flags.VarP(value, long, short, usage)
}

// each makes a flag repeatable.
func each[T any](target *[]T, parse func(string) (T, error)) func(string) ([]T, error) {
	return func(text string) ([]T, error) {
		value, err := parse(text)
		return append(*target, value), err
	}
}

// listOf reads comma-separated values, each once.
func listOf[T comparable](parse func(string) (T, error)) func(string) ([]T, error) {
	return func(text string) (values []T, _ error) {
		for word := range strings.SplitSeq(text, ",") {
			value, err := parse(strings.TrimSpace(word))
			if err != nil {
				return nil, err
			}
			if !slices.Contains(values, value) {
				values = append(values, value)
			}
		}
		return values, nil
	}
}

func between[T int | int64](least, most T) func(string) (T, error) {
	return func(text string) (T, error) {
		n, err := strconv.ParseInt(text, 10, 64)
		if err != nil || n < int64(least) || n > int64(most) {
			return 0, fmt.Errorf("give a whole number from %d to %d", least, most)
		}
		return T(n), nil
	}
}

func oneOf[T ~string](choices ...T) func(string) (T, error) {
	return func(text string) (T, error) {
		if !slices.Contains(choices, T(strings.ToLower(text))) {
			return "", fmt.Errorf("the choices are %v", choices)
		}
		return T(strings.ToLower(text)), nil
	}
}

func atLeast(least time.Duration) func(string) (time.Duration, error) {
	const most = 366 * 24 * time.Hour
	return func(text string) (time.Duration, error) {
		duration, err := time.ParseDuration(strings.ToLower(text))
		if err != nil || duration < least || duration > most {
			return 0, fmt.Errorf("give a time from %s to a year, with its unit, as 20ms, 30s or 12h", least)
		}
		return duration, nil
	}
}

var variableForm = regexp.MustCompile(`^[A-Za-z_]\w*=`)

func variable(text string) (string, error) {
	if !variableForm.MatchString(text) {
		return "", errors.New("write it as NAME=VALUE")
	}
	return text, nil
}
