package talk

const (
	attributeCount     = 3
	valuesPerAttribute = 4
	objectCount        = valuesPerAttribute * valuesPerAttribute * valuesPerAttribute
)

// attributeNames and attributeValues are indexed by an attribute's number.
var (
	attributeNames  = [attributeCount]string{"colour", "shape", "style"}
	attributeValues = [attributeCount][valuesPerAttribute]string{
		{"red", "green", "blue", "purple"},
		{"square", "triangle", "circle", "star"},
		{"dotted", "solid", "filled", "dashed"},
	}
)

// task is the numbers of the two attributes that the questioner must name, in order.
type task [2]int

var allTasks = [...]task{{0, 1}, {0, 2}, {1, 0}, {1, 2}, {2, 0}, {2, 1}}

// valuesOf returns an object's value for each attribute. The object's number has one digit for each, in base
// valuesPerAttribute and with the colour lowest. So 6 is a blue, dotted triangle.
func valuesOf(object int) []string {
	values := make([]string, attributeCount)
	for attribute := range values {
		values[attribute] = attributeValues[attribute][object%valuesPerAttribute]
		object /= valuesPerAttribute
	}
	return values
}
