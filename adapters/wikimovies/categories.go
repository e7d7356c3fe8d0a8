package wikimovies

import (
	"path"
	"slices"

	"github.com/babizoo/babizoo/adapters"
)

// roleCategories is the role of the files that each list the questions of one category, such as "movie_to_actor".
// They repeat lines of the main file, so they are resources and not records.
const roleCategories = "categories"

// categoryResource returns the name of the resource that lists a category's questions.
func categoryResource(subset, split, category string) string {
	return path.Join(subset, "categories", split, category)
}

// needCategories asks for all categories of a file's subset and split.
func needCategories(m adapters.Match) adapters.Need {
	pattern := m.Subset + "/categories/" + m.Split + "/*"
	return adapters.Need{Role: roleCategories, Match: adapters.Match{Resource: pattern}}
}

// exchange identifies a line of the main file in the file of a category.
type exchange struct {
	question string
	answer   string
}

func exchangeOf(line adapters.Line) exchange {
	return exchange{question: line.Field(0), answer: line.Field(1)}
}

// loadCategories returns the categories whose files list each exchange.
func loadCategories(files []adapters.Resource) (map[exchange][]string, error) {
	categories := map[exchange][]string{}
	for _, file := range files {
		category := path.Base(file.Name)
		for block, err := range file.Blocks {
			if err != nil {
				return nil, err
			}
			key := exchangeOf(block.Lines[0])
			if !slices.Contains(categories[key], category) {
				categories[key] = append(categories[key], category)
			}
		}
	}
	return categories, nil
}
