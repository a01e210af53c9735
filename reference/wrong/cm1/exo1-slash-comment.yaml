# It builds only once // is allowed.
exercise: exo1
fails: []
score: 1
replace:
  'int main(void) {': 'int main(void) { // le singe'
