// Package version holds the tool's version.
package version

// Number goes into every manifest. It is a constant, and not read from the build, so that binaries
// built in different ways from the same source write the same bytes.
const Number = "0.2.0"
