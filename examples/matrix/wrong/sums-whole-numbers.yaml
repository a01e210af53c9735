fails: [product]
replace: {"            double sum = 0;": "            int sum = 0;"}
