// Package borders has the test that keeps each part of Kindscope from importing what it shouldn't.
package borders
