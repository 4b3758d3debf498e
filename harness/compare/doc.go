// Package compare answers whether one build, setting or saved result is faster than another.
// It plans the launches, and puts into words and tables what package contrast has judged.
package compare
