examples:
  bareme:
    - [bareme check devine, {en: Check the work in this folder, fr: Corriger le travail de ce dossier}]
    - [bareme grade cm1 moodle.zip --out results, {en: Grade a class, fr: Corriger une classe}]
    - [bareme new lab1 --from solution.c, {en: Start an assignment of your own, fr: Créer votre propre sujet}]
    - [bareme export github lab1, {en: Have it checked at each push, fr: Le faire corriger à chaque push}]
  check:
    - [bareme check devine, {en: The work in this folder, fr: Le travail de ce dossier}]
    - - bareme check cm1 --exercise exo3 --watch
      - {en: "One exercise, again at each save", fr: "Un seul exercice, à chaque enregistrement"}
    - - bareme check lab1 work.tar.gz --format junit=report.xml --format html=report.html --min-score 60%
      - {en: "In CI: two reports, and a pass from 60%", fr: "En intégration continue : deux rapports, et réussite dès 60 %"}
  play:
    - [bareme play cm1 --exercise exo5, {en: Try your program, fr: Essayer votre programme}]
    - - bareme play devine --seed 1 --rand 251
      - {en: Replay a game that a report shows, fr: Rejouer une partie que montre un rapport}
  grade:
    - - bareme grade cm1 moodle.zip --out results --worksheet grades.csv
      - {en: "A Moodle download, with its worksheet to fill in", fr: "Un téléchargement Moodle, et son formulaire d'évaluation à remplir"}
    - - bareme grade cm1 moodle.zip --out part1 --shard 1/2
      - {en: Half of the class, fr: La moitié de la classe}
  merge:
    - [bareme merge part1 part2 --out results, {en: Join two halves, fr: Réunir deux moitiés}]
  review:
    - [bareme review results, {en: Open the desk, fr: Ouvrir le bureau de correction}]
    - - bareme review results --marker alpha
      - {en: As one of several markers, fr: Comme l'un de plusieurs correcteurs}
  pull:
    - - bareme pull "https://moodle.example.org/mod/assign/view.php?id=9" --out class
      - {en: "Then grade the folder `class`", fr: "Corrigez ensuite le dossier `class`"}
  push:
    - [bareme push results, {en: "Show what would change, and ask", fr: "Montrer ce qui changerait, et demander confirmation"}]
  term:
    - [bareme term course.yaml --out term, {en: Write the grades and their page, fr: Écrire les notes et leur page}]
  serve:
    - [bareme serve cm1 devine, {en: On this machine alone, fr: Sur cette machine seulement}]
    - - bareme serve lab1 --listen 0.0.0.0
      - {en: For the whole lab, fr: Pour toute la salle}
  verify:
    - [bareme verify lab1, {en: Before handing out an assignment, fr: Avant de distribuer un sujet}]
    - [bareme verify lab1 --mutate, {en: Find the faults that it would miss, fr: Trouver les fautes qu'il laisserait passer}]
  new:
    - - bareme new lab1 --from solution.c --type 3 --type 4
      - {en: From a solution that reads two numbers, fr: À partir d'une solution qui lit deux nombres}
    - - bareme new lab1 --from solution.py --tests vpl_evaluate.cases
      - {en: With the tests that the course has, fr: Avec les tests que le cours a déjà}
  record:
    - [bareme record lab1 --id zero --hidden, {en: Add a hidden scenario, fr: Ajouter un scénario caché}]
    - - bareme record lab1 --file in.txt=data/poem.txt -- in.txt
      - {en: With a file for the program to read, fr: Avec un fichier que lit le programme}
  pack:
    - [bareme pack cm1 --name NAME, {en: Write NAME_CM1.tar.gz, fr: Écrire NAME_CM1.tar.gz}]
  schema:
    - [bareme schema > assignment.schema.json, {en: Save it for your editor, fr: L'enregistrer pour votre éditeur}]
  export:
    - - bareme export github lab1 --out template --min-score 50%
      - {en: Into the students' template repository, fr: Dans le dépôt modèle des étudiants}
    - - bareme export gradescope lab1 --binary bareme-static
      - {en: An autograder.zip that runs on any Ubuntu, fr: Un autograder.zip qui tourne sur toute Ubuntu}
    - [bareme export student lab1, {en: A folder to hand out, fr: Un dossier à distribuer}]
  completions:
    - - bareme completions bash > ~/.local/share/bash-completion/completions/bareme
      - {en: For bash, fr: Pour bash}
    - [bareme completions fish > ~/.config/fish/completions/bareme.fish, {en: For fish, fr: Pour fish}]
  man:
    - [bareme man | man -l -, {en: Read it, fr: La lire}]
    - [bareme man --out ~/.local/share/man/man1, {en: Install every page, fr: Installer toutes les pages}]
  list:
    - [bareme list, {en: "Each assignment, with its files and points", fr: "Chaque sujet, avec ses fichiers et ses points"}]
  doctor:
    - [bareme doctor, {en: After installing, fr: Après l'installation}]

french:
  # Shared
  Builds a student's program, plays scenarios against it and explains the difference: >-
    Compile le programme d'un étudiant, lui fait jouer des scénarios et explique les écarts
  "The language of messages [default: the locale's]": "La langue des messages [par défaut : celle du système]"
  Print help: Afficher l'aide
  Print version: Afficher la version
  Print this message or the help of the given subcommand(s): Afficher ce message, ou l'aide d'une commande
  A bundled assignment, or the path of an assignment.yaml or of its folder: >-
    Un sujet fourni, ou le chemin d'un assignment.yaml ou de son dossier
  A folder, an archive or one source file: Un dossier, une archive ou un fichier source
  Fixes the clocks and every random draw: Fixe les horloges et tous les tirages
  Neither read nor keep results in the cache: Ne pas lire ni garder de résultats dans le cache
  Do not search failing programs for a small repair: Ne pas chercher de petite réparation aux programmes qui échouent
  Let programs read and write anything that you can: Laisser les programmes lire et écrire tout ce que vous pouvez
  The exercise, if there are several: L'exercice, s'il y en a plusieurs
  "Lay out this scenario's files [default: those of all visible scenarios]": >-
    Installer les fichiers de ce scénario [par défaut : ceux de tous les scénarios visibles]
  Put a file in the program's folder; PATH starts from the spec's (may be repeated): >-
    Mettre un fichier dans le dossier du programme ; PATH part de celui du sujet (peut être répété)
  What the first calls of C's rand() return: Ce que renvoient les premiers appels à rand(), en C
  The program's own arguments: Les arguments du programme

  # check, play, pack
  Grade one submission: Corriger un rendu
  Grade only this exercise (may be repeated): Ne corriger que cet exercice (peut être répété)
  Grade this built program; checks on the source are skipped: >-
    Corriger ce programme déjà compilé ; les tests sur le code source sont ignorés
  The format of the report, and a file to write it to (may be repeated): >-
    Le format du rapport, et un fichier où l'écrire (peut être répété)
  Exit with 0 from this mark on, in points (12.5) or percent (60%): >-
    Sortir avec 0 à partir de cette note, en points (12,5) ou en pourcentage (60%)
  Show hidden checks in full: Montrer les tests cachés en entier
  Grade again each time that a file is saved: Corriger de nouveau à chaque enregistrement d'un fichier
  Play a program by hand, under the seed of a game that failed: >-
    Jouer à la main avec un programme, sous la graine d'une partie qui a échoué
  Check your work, and write the archive to hand in: Vérifier votre travail, et écrire l'archive à rendre
  The folder of your work: Le dossier de votre travail
  Your name, as it goes in the archive's: Votre nom, tel qu'il doit figurer dans celui de l'archive
  Where to write the archive: Où écrire l'archive

  # pull, push, term
  Fetch a Moodle assignment's hand-ins, for `bareme grade`: Récupérer les rendus d'un devoir Moodle, pour `bareme grade`
  The address of the assignment's page. The token is $MOODLE_TOKEN, or else you are asked to log in: >-
    L'adresse de la page du devoir. Le jeton est $MOODLE_TOKEN ; sinon, vos identifiants sont demandés
  The folder of the class: Le dossier de la classe
  Send the marks, comments and feedback pages of a pulled class back to Moodle: >-
    Renvoyer à Moodle les notes, commentaires et pages de retour d'une classe récupérée par pull
  Send without asking: Envoyer sans demander confirmation
  Add up the results of several assignments into the term's grades: Calculer les notes du semestre à partir de plusieurs devoirs
  A course.yaml, which lists the folders of results and their weights: Un course.yaml, qui liste les dossiers de résultats et leurs poids
  The folder for the term's grades and page: Le dossier des notes et de la page du semestre

  # grade, merge
  "Grade a whole class: marks, feedback and a report": "Corriger toute une classe : notes, retours et rapport"
  A Moodle, Canvas, Blackboard or Brightspace download, or a folder that holds a folder or an archive for each student: >-
    Un téléchargement Moodle, Canvas, Blackboard ou Brightspace, ou un dossier contenant un dossier ou une archive par étudiant
  The folder of results: Le dossier des résultats
  Moodle's grading worksheet, to be filled in as DIR/worksheet.csv: >-
    Le formulaire d'évaluation de Moodle, à remplir sous le nom DIR/worksheet.csv
  "Your own marks and comments, beside those of DIR/overrides.csv; repeat it for several files": >-
    Vos propres notes et commentaires, en plus de ceux de DIR/overrides.csv ; répétez l'option pour plusieurs fichiers
  "Earlier work to look for copies of: a folder of results, or a class's submissions; repeat it for several years": >-
    Des travaux antérieurs dont chercher les copies : un dossier de résultats, ou les rendus d'une classe ; répétez l'option pour plusieurs années
  "Mark a graded class in the browser: rubric, comments on lines, reviews and lateness": >-
    Corriger une classe dans le navigateur : grille, commentaires sur les lignes, cas à revoir et retards
  The folder of results that `bareme grade` wrote: Le dossier de résultats qu'a écrit `bareme grade`
  The port on this machine; 0 means any free one: Le port sur cette machine ; 0 en prend un libre
  "The name that your decisions are kept under [default: your login]": >-
    Le nom sous lequel vos décisions sont gardées [par défaut : votre identifiant]
  Give students a page on which to check their work, with nothing to install: >-
    Offrir aux étudiants une page où vérifier leur travail, sans rien installer
  The address to listen on; 0.0.0.0 lets other machines in: L'adresse d'écoute ; 0.0.0.0 laisse entrer les autres machines
  The name under which a reverse proxy passes requests on: Le nom sous lequel un proxy inverse transmet les requêtes
  Print the address, and start no browser: Afficher l'adresse, sans lancer de navigateur
  "How many programs to run at once [default: one a core]": >-
    Combien de programmes lancer à la fois [par défaut : un par cœur]
  Grade only part I of N, for `bareme merge` to join: >-
    Ne corriger que la part I sur N, que `bareme merge` réunira aux autres
  Join the shards of `bareme grade --shard` into a class's marks, feedback and report: >-
    Réunir les parts de `bareme grade --shard` en notes, retours et rapport d'une classe
  Each shard's folder or results.json: Le dossier ou le results.json de chaque part

  # verify, new, record, schema
  Prove that an assignment's spec passes right programs and fails wrong ones: >-
    Prouver qu'un sujet accepte les programmes justes et refuse les faux
  "The path of an assignment.yaml or of its folder or, in a checkout, a bundled assignment [default: the current folder's, or else every bundled one]": >-
    Le chemin d'un assignment.yaml ou de son dossier ou, dans le dépôt de bareme, un sujet fourni
    [par défaut : celui du dossier courant, sinon tous les sujets fournis]
  Verify only this exercise (may be repeated): Ne vérifier que cet exercice (peut être répété)
  Also make small faults in the reference, and list those that the spec lets through: >-
    Glisser aussi de petites fautes dans le corrigé, et lister celles que le sujet laisse passer
  The share of mutants that must be killed: La part des mutants qui doivent être détectés
  The first seed: La première graine
  How many seeds right solutions are graded under: Sous combien de graines corriger les solutions justes
  The format of the report: Le format du rapport
  "How many programs to grade at once [default: one a core]": >-
    Combien de programmes corriger à la fois [par défaut : un par cœur]
  Make an assignment's folder from a solution: Créer le dossier d'un sujet à partir d'une solution
  The folder to make: Le dossier à créer
  "Tests to take over: a folder of .in and .out files, vpl_evaluate.cases, autograding.json, or a framework's files": >-
    Des tests à reprendre : un dossier de fichiers .in et .out, vpl_evaluate.cases, autograding.json, ou les fichiers d'un framework
  "A source file, or a folder of them, with its Makefile if it has one": >-
    Un fichier source, ou un dossier de sources, avec son Makefile s'il en a un
  "A line to type in the first scenario (may be repeated) [default: a few small numbers]": >-
    Une ligne à taper dans le premier scénario (peut être répété) [par défaut : quelques petits nombres]
  Play the reference solution, and add that dialogue to the spec as a scenario: >-
    Jouer avec le corrigé, et ajouter ce dialogue au sujet comme scénario
  The path of an assignment.yaml or of its folder: Le chemin d'un assignment.yaml ou de son dossier
  "The new scenario's id [default: recorded-1, recorded-2...]": >-
    L'identifiant du nouveau scénario [par défaut : recorded-1, recorded-2...]
  The sentence that reports will show: La phrase que montreront les rapports
  Hide the new scenario from students: Cacher le nouveau scénario aux étudiants
  Print the JSON Schema of assignment.yaml, for an editor: Afficher le schéma JSON d'assignment.yaml, pour un éditeur

  # export, completions, man, list, doctor
  Write the files that a platform, or a student, needs to check an assignment: >-
    Écrire les fichiers qu'il faut à une plateforme, ou à un étudiant, pour corriger un sujet
  Where the files are to go: La destination des fichiers
  "The folder to write to [default: ASSIGNMENT-TARGET]": "Le dossier où écrire [par défaut : ASSIGNMENT-TARGET]"
  Carry this build of bareme, such as a static one, instead of the one that is running: >-
    Embarquer cet exécutable de bareme, statique par exemple, plutôt que celui qui est lancé
  Let the job pass from this mark on, in points (12.5) or percent (60%): >-
    Faire réussir la tâche à partir de cette note, en points (12,5) ou en pourcentage (60%)
  Replace files that are already there: Remplacer les fichiers déjà présents
  Print the script that makes a shell complete bareme's commands: >-
    Afficher le script qui fait compléter les commandes de bareme par un shell
  The shell to write for: Le shell visé
  Print the manual page: Afficher la page de manuel
  Write it to this folder instead, with one more page for each command: >-
    L'écrire plutôt dans ce dossier, avec une page de plus par commande
  List the bundled assignments: Lister les sujets fournis
  Report what this machine offers, and how to mend what it lacks: >-
    Dire ce qu'offre cette machine, et comment remédier à ce qui lui manque
