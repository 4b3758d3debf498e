package graph

import "slices"

// Without returns a copy of a list that lacks the unwanted items.
func Without[T comparable](all, unwanted []T) []T {
	isUnwanted := map[T]bool{}
	for _, item := range unwanted {
		isUnwanted[item] = true
	}
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return isUnwanted[item] })
}

// FirstFew returns the start of a list, up to that many items.
func FirstFew[T any](all []T, most int) []T { return all[:min(len(all), most)] }
