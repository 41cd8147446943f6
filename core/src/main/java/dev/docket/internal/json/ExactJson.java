package dev.docket.internal.json;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import com.fasterxml.jackson.annotation.JsonInclude;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import tools.jackson.databind.annotation.JsonDeserialize;

/**
 * Marks a JSON tree, or a list of them, in a public message, so that it passes unchanged through an
 * application's own mapper. By default Jackson 3 reads a tree's decimals as doubles, and Jackson 2
 * does not know the tree's class. Java's null is left out, so that it is not read as JSON's.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.METHOD, ElementType.PARAMETER})
@JacksonAnnotationsInside
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonDeserialize(using = ExactJsonDeserializer.class)
@com.fasterxml.jackson.databind.annotation.JsonSerialize(using = Jackson2ExactJson.Serializer.class)
@com.fasterxml.jackson.databind.annotation.JsonDeserialize(
    using = Jackson2ExactJson.Deserializer.class)
public @interface ExactJson {}
