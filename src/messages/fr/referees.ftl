referee-bad-import = `{ $name }` ne peut pas être importé : un script importe au plus { $most } fichiers, nommés depuis le dossier de la spécification et situés dedans.
referee-constant-twice = la constante `{ $name }` est aussi définie dans un autre fichier de cet arbitre.
