## Pages

page-back = La classe
page-dialogue = Le dialogue complet
page-overridden = L'enseignant a fixé ou modifié cette note. La note automatique était { $mark }.
index-students = Étudiants
index-review = À revoir
index-review-none = Rien n'est à revoir.
index-histogram = Notes
index-causes = Échecs par cause
index-causes-none = Aucun échec.
index-causes-how = Chaque cause est formulée comme pour le premier de ses étudiants.
index-causes-rare = Causes plus rares
index-rates = Taux de réussite de chaque test
index-look-alikes = Ressemblances
index-look-alikes-none = Aucun rendu ne ressemble à un autre.
index-late = en retard
index-automatic = automatique : { $mark }
cause-gist = Trouvé { $actual } au lieu de { $expected }
student-count = { $count ->
    [one] { $count } étudiant
   *[other] { $count } étudiants
    }

## Tables

column-id = Identifiant
column-name = Nom
column-mark = Note
column-max = Sur
column-automatic = Note automatique
column-pending = En attente
column-status = État
column-comment = Commentaire
standing-perfect = sans faute
standing-graded = corrigé
standing-incomplete = incomplet
overrides-header = étudiant;exercice;note;commentaire

## The terminal

class-graded = { $students } : moyenne { $mean }, médiane { $median }, sur { $max }.
class-graded-none = { $students }, et aucune note n'est encore définitive.
class-common-causes = Échecs les plus fréquents :
class-look-alikes = { $count ->
    [one] Un groupe de rendus qui se ressemblent figure dans le rapport.
   *[other] { $count } groupes de rendus qui se ressemblent figurent dans le rapport.
    }
class-and-more = et { $count } de plus
class-open = Ouvrez { $path }
class-shard-written = Part { $index } sur { $count } : { $students } dans { $path }. Réunissez les parts avec `bareme merge`.
class-ignored = Ceci n'est pas un rendu, et n'a pas été corrigé : { $names }
class-only-submitted = Ont rendu, mais ne figurent pas sous ce nom et ce numéro dans le formulaire d'évaluation : { $names }
class-only-listed = Dans le formulaire d'évaluation mais sans rendu, et laissés tels quels : { $names }
submission-empty = Le rendu est vide, ou ne contient aucun fichier à corriger.

## Errors

class-unconfined = ce noyau ne peut pas confiner entièrement les programmes des étudiants, qui pourraient lire les autres rendus ou modifier vos fichiers. Voir `bareme doctor` pour y remédier, ou passez --no-sandbox sur une machine jetable.
class-not-a-class = { $path } n'est ni un dossier ni une archive. Pour corriger un seul fichier, utilisez `bareme check`.
class-one-submission = { $path } contient { $name }, et semble donc être un seul rendu. Utilisez `bareme check`, ou donnez le dossier de toute la classe.
class-nobody = aucun rendu n'a été trouvé dans { $path }. Il y faut un dossier ou une archive par étudiant.
class-too-large = { $path } contient plus de { $entries } fichiers ou de { $gib } Gio. Scindez la classe.
class-folder-in-the-way = { $path } n'a pas été écrit par bareme, et serait remplacé. Déplacez-le, ou choisissez un autre --out.
class-out-is-input = --out ne doit pas être le dossier des rendus.
class-out-busy = un autre bareme écrit dans { $path }.
table-too-large = il dépasse la limite de { $mib } Mio.
table-column-twice = deux colonnes s'appellent « { $name } ».
table-open-quote = un guillemet est ouvert et jamais refermé.
table-extra-cells = cette ligne a plus de cellules que l'en-tête. Mettez entre guillemets une cellule qui contient le séparateur.
worksheet-no-header = aucune ligne ne nomme les colonnes Identifiant et Note (ou Identifier et Grade). Donnez le formulaire d'évaluation téléchargé de Moodle, en français ou en anglais.
worksheet-no-maximum = il n'y a pas de colonne « Note maximale ». Réglez l'activité pour une note en points, sans barème, et téléchargez de nouveau le formulaire.
worksheet-bad-maximum = « { $value } » n'est pas une note maximale.
overrides-no-header = l'en-tête manque. Commencez par cette ligne : étudiant;exercice;note;commentaire
overrides-unknown-student = aucun rendu n'a pour identifiant ou pour nom « { $student } ». La note d'un étudiant qui n'a rien rendu s'écrit directement dans le formulaire d'évaluation.
overrides-namesakes = plusieurs étudiants s'appellent « { $student } ». Donnez l'un de leurs identifiants : { $ids }.
overrides-twice = cet étudiant et cet exercice sont déjà à la ligne { $line }. Ne gardez qu'une ligne.
merge-not-results = { $path } n'est pas un results.json de `bareme grade` : { $cause }
merge-newer = { $path } est au format { $version }, d'une version ultérieure. Mettez bareme à jour.
merge-mismatch = { $path } et { $first } ne viennent pas du même sujet, de la même graine, de la même classe, du même nombre de parts et de la même version de bareme.
merge-twice = la part { $index } est donnée deux fois, la seconde par { $path }.
merge-missing = il manque ces parts, sur { $count } : { $missing }.
overrides-other-separator = « { $text } » n'est pas un étudiant. Utilisez sur cette ligne le même séparateur que dans l'en-tête.
