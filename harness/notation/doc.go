// Package notation reads what users type and save: sizes, rates, times, host lists, host files and specs.
package notation
