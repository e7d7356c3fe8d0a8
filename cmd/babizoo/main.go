// Babizoo turns the bAbI family of datasets into one checked Parquet corpus, with training sequences
// and task tables. Run "babizoo help" for its commands.
package main

import "github.com/babizoo/babizoo/cli"

func main() {
	cli.Main()
}
