// Package words turns sizes, times, shares and lists into the words that messages and reports use.
package words
