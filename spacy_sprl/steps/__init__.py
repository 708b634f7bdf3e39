"""The commands that project.yml calls. They are not a public interface; the workflows are."""
