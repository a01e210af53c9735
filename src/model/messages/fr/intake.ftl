## What the whole class fails

alarm-nobody-hands-in = Personne n'a rendu { $exercise } sous le nom que demande le sujet.
alarm-nobody-builds = Aucun des { $count } rendus de { $exercise } ne compile.
alarm-nobody-passes = Dans { $exercise }, personne ne réussit { $checks }.
alarm-check = « { $name } »
alarm-remedy = La faute vient peut-être du sujet. Lancez `bareme verify` sur lui avant de publier ces notes.

## Downloads

submission-online-text = Le rendu est un texte en ligne, qui n'a pas pu être corrigé tel quel.
submission-unrecognised = Il ne contient aucun des fichiers demandés, comme la plupart dans cette classe : la disposition a peut-être été mal comprise.
class-last-attempt = Plusieurs tentatives ont été rendues, et seule la dernière est corrigée : { $names }
class-no-group-number = Moodle ne peut pas prendre dans le zip le retour de ces équipes, qui n'ont pas de numéro de groupe. Joignez-le à la main : { $names }
class-nothing-found = personne dans { $path } n'a de fichier demandé par le sujet ({ $wanted }) : « { $student } » a été pris pour un étudiant, avec { $found }. Vérifiez le sujet. Si la disposition a été mal comprise, mettez les fichiers de chaque étudiant dans un dossier à son nom.
table-not-xlsx = ce classeur est illisible. Enregistrez-le en .xlsx, ou en CSV en UTF-8.
