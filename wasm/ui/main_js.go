// Command ui is the page's user interface.
package main

import "github.com/kindscope/kindscope/app"

func main() { app.Run() }
