package main

// One seed gives this forest on every machine.
func Example() {
	main()
	// Output: 76620 trees, 25.5 cm on average
}
